"""Linux and macOS: hang-ups, job control, and dropping frames on a slow link."""
