"""Generated packages that another takes files from, as `--extern` names them."""
