"""The scenario language: file schema, compiler and compiled model. The entry point is `loader`."""
