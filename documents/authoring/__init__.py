"""Writing a blueprint without TOML. Plain values go in and come out, and nothing is stored."""
