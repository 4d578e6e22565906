"""Times whole processes of tosa-verify beside its peers. See docs/performance.md."""
