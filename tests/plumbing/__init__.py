"""Real browsers, workers and commands for tests. pyproject.toml loads the fixtures as plugins."""
