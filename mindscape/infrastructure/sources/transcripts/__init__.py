"""The files that coding agents keep of their own work, read as glimpses and notes."""
