"""What all records share."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Stage = Literal["plan", "act", "blend", "verify"]


class Record(BaseModel):
    """Immutable data."""

    model_config = ConfigDict(frozen=True, defer_build=True)
