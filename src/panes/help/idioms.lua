-- A field that may be absent
local status = obj.status or {}
if (status.readyReplicas or 0) < 1 then
  return { status = "Progressing", message = "None is ready" }
end

-- A status from before the last change
local seen = (obj.status or {}).observedGeneration
if seen ~= obj.metadata.generation then
  return { status = "Progressing", message = "Not seen yet" }
end

-- A condition, wherever it stands
for _, it in ipairs((obj.status or {}).conditions or {}) do
  if it.type == "Stalled" and it.status == "True" then
    return { status = "Degraded", message = it.message }
  end
end

-- An annotation
local annotations = obj.metadata.annotations or {}
if annotations["example.com/paused"] == "true" then
  return { status = "Suspended", message = "Paused" }
end

-- A message without the string library
local errors = (obj.status or {}).errors or {}
if #errors > 0 then
  local text = #errors .. " errors: " .. table.concat(errors, ", ")
  return { status = "Degraded", message = text }
end
