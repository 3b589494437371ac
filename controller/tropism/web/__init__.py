"""The live page. A process of its own serves it, so that no browser can delay the loop."""
