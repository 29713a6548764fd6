"""Expression syntax: tree nodes and tokenizer. `compiler.expression_compiler` checks types."""
