local phase = (obj.status or {}).phase

if phase == "Running" then
  return { status = "Healthy", message = "Running" }
elseif phase == "Failed" then
  return { status = "Degraded", message = "Failed" }
end
return { status = "Progressing", message = "Not running" }
