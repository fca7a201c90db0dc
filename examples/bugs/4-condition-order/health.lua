if obj.status == nil then
  return { status = "Progressing", message = "Just created" }
elseif obj.status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "The spec has changed" }
end

local conditions = {}
for _, condition in ipairs(obj.status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready, stalled = conditions.Ready or {}, conditions.Stalled or {}

if stalled.status == "True" then
  return { status = "Degraded", message = stalled.message }
elseif ready.status == "True" then
  return { status = "Healthy", message = ready.message }
end
return { status = "Progressing", message = "Not ready yet" }
