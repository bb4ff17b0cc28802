"""Accelerators. Each finds one exact rule's updates sooner, and must match it bit for bit."""
