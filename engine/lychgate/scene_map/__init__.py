"""Renders a scenario's scene graph as a text tree, Mermaid, Graphviz DOT or SVG."""
