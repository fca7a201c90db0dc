if obj.status == nil then
  return { status = "Progressing", message = "Just created" }
elseif obj.status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "The spec has changed" }
end

for _, condition in ipairs(obj.status.conditions or {}) do
  if condition.type == "Ready" and condition.status == "True" then
    return { status = "Healthy", message = condition.message }
  end
end
return { status = "Progressing", message = "Not ready yet" }
