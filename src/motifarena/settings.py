"""The base of every section of the config."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from motifarena.errors import InputError

Text = Annotated[str, Field(min_length=1)]


def _listed(source: Any) -> Any:
    return source if isinstance(source, list | tuple) else [source]


Sources = Annotated[
    list[Text],
    Field(min_length=1),
    BeforeValidator(_listed, json_schema_input_type=Text | list[Text]),
]


class Settings(BaseModel):
    """Frozen, strict about unknown keys, and documented by the string under each field."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """From a command's options or a function's arguments: a bad one is an `InputError`."""
        try:
            return cls(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError(": ".join([*map(str, fault["loc"][:1]), cause])) from None
