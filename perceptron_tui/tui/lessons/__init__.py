"""Playing a lesson in the app, and checking one."""
