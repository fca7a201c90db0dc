-- A field that may be absent
local status = obj.status or {}
if (status.readyReplicas or 0) < 1 then
  return { status = "Progressing", message = "No replica is ready" }
end

-- A status from before the last change
if (obj.status or {}).observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Not seen yet" }
end

-- A condition, wherever it stands
for _, it in ipairs((obj.status or {}).conditions or {}) do
  if it.type == "Stalled" and it.status == "True" then
    return { status = "Degraded", message = it.message }
  end
end

-- An annotation
if (obj.metadata.annotations or {})["example.com/paused"] == "true" then
  return { status = "Suspended", message = "Paused" }
end

-- A message without the string library
local errors = (obj.status or {}).errors or {}
if #errors > 0 then
  local message = #errors .. " errors: " .. table.concat(errors, ", ")
  return { status = "Degraded", message = message }
end
