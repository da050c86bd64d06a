"""A Model Context Protocol server that lets an agent find its way in documents."""
