"""The steps behind the Makefile and the build hook. Each does nothing when its work is already done."""
