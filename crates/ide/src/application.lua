-- Passes on a child Application's health, so that sync waves wait for it.
local status = obj.status or {}
local health = status.health or {}
local operation = status.operationState or {}

if not health.status then
  return { status = "Progressing", message = "Waiting for the controller" }
end

-- Until a sync ends, the health may still be that of the old resources.
if operation.phase == "Running" then
  return { status = "Progressing", message = "The application is syncing" }
end

return {
  status = health.status,
  message = health.message or ("The application is " .. health.status),
}
