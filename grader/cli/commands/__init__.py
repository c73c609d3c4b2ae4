"""One module per subcommand. They import the engine late, so that `--help` is quick."""
