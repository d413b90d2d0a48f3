"""Reading configuration: values, dependencies, versions and tasks. Nothing here runs any of it."""
