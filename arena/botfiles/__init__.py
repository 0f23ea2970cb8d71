"""A bot as files: reading them from a file, folder or zip, their name and digest, and the copies that run."""
