configs:
  cm:
    resource.customizations.health.example.com_Database: |
      local status = obj.status or {}
      if status.phase == "Failed" then
        return { status = "Degraded", message = string.format("Failed: %s", status.reason) }
      end
      if status.phase == "Running" then
        return { status = "Healthy", message = "The database is up" }
      end
      return { status = "Progressing", message = "Waiting for the database" }
