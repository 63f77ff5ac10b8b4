"""The firm's blueprints: the list, the editor, approval, and the facts that they can print."""
