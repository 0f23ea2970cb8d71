"""The web pages. `arena site` writes them to a folder, and `arena serve` answers with the same ones."""
