"""The bundled rule sets, one package each, and their registry."""
