"""A compact notation for the tables of tests."""


def create_table(text, attributes=""):
    """Expand a notation: `;` ends a row and `|` a cell. A cell that starts with `!` is a th, one
    that starts with `*` is bold, and each final `~` adds a column. `[` and `]` delimit a thead."""
    markup = f"<table {attributes}>"
    for row in text.split(";"):
        markup += "<thead><tr>" if row.startswith("[") else "<tr>"
        for cell in row.strip("[]").split("|"):
            content = cell.rstrip("~")
            tag = "th" if content.startswith("!") else "td"
            markup += f"<{tag} colspan={len(cell) - len(content) + 1}>"
            markup += f"<b>{content[1:]}</b>" if content.startswith("*") else content.lstrip("!")
        markup += "</thead>" if row.endswith("]") else ""
    return markup + "</table>"
