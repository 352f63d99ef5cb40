"""Reads a schema back from the grammar that Tomeglot makes of it, so that a stand-in knows what is asked for."""

import json
import re

LITERAL = r'"(?:[^"\\]|\\.)*"'


def schema_of_grammar(grammar):
    """None if it is not a grammar of JSON."""
    rules = dict(re.findall(r"^([\w-]+) ::= (.*)$", grammar, re.MULTILINE))

    def read(name):
        rule = rules[name]
        if rule.startswith('"{"'):
            fields = re.findall(rf"({LITERAL}) colon ([\w-]+)", rule)
            return {"type": "object", "properties": {json.loads(json.loads(key)): read(part) for key, part in fields}}
        if found := re.fullmatch(r'"\[" (\()?([\w-]+) \(comma \2\)\{(\d+),(\d+)\}(?:\)\?)? "\]"', rule):
            least, most = 0 if found[1] else int(found[3]) + 1, int(found[4]) + 1
            return {"type": "array", "items": read(found[2]), "minItems": least, "maxItems": most}
        if found := re.fullmatch(r"quote (.*) quote", rule):
            if longest := re.fullmatch(r"char(?:\*|\{0,(\d+)\})", found[1]):
                return {"type": "string"} | ({"maxLength": int(longest[1])} if longest[1] else {})
            return {"type": "string", "pattern": f"^{found[1]}$"}
        values = [json.loads(json.loads(literal)) for literal in re.findall(LITERAL, rule)]
        if isinstance(values[0], bool):
            return {"type": "boolean"}
        if isinstance(values[0], int):
            return {"type": "integer", "minimum": values[0], "maximum": values[-1]}
        return {"type": "string", "enum": values}

    return read("root") if "colon" in rules else None
