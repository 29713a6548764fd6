"""`build_json_schema` on the recursive scenario schema."""

import json
import re

from lychgate.scenario.file_schema import ScenarioFileSchema
from lychgate.toml_document.json_schema import build_json_schema


def test_recursive_tables_are_definitions_and_every_reference_resolves():
    schema = build_json_schema(ScenarioFileSchema)
    references = set(re.findall(r'"#/definitions/(\w+)"', json.dumps(schema)))
    assert references == set(schema["definitions"])
    assert references == {"choice", "step", "outcome", "branch", "passage"}
    nested_choices = schema["definitions"]["choice"]["properties"]["choice"]
    assert nested_choices["items"] == {"$ref": "#/definitions/choice"}
    assert nested_choices["description"]
