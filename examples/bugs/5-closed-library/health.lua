local ready = (obj.status or {}).readyReplicas or 0
local wanted = obj.spec.replicas or 1
local message = ready .. " of " .. wanted .. " are ready"

if obj.status and ready >= wanted then
  return { status = "Healthy", message = message }
end
return { status = "Progressing", message = message }
