local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Not seen yet" }
end

for _, it in ipairs(status.conditions or {}) do
  if it.type == "Ready" and it.status == "True" then
    return { status = "Healthy", message = it.message }
  end
end
return { status = "Progressing", message = "Not ready" }
