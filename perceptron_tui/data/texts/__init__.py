"""Texts: reading them from a file or a folder, and making their words the inputs."""
