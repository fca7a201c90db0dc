local status = obj.status or {}
if status.phase == "Failed" then
  return { status = "Degraded", message = "The database has failed" }
end
if status.phase ~= "Creating" then
  return { status = "Healthy", message = "The database is up" }
end
return { status = "Progressing", message = "Waiting for the database" }
