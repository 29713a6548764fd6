"""The encounter lab's logic, without its UI: the experiment, advice search and export."""
