"""How long anything is waited for. Every wait ends as soon as the screen allows."""

from pydantic import BaseModel, ConfigDict, Field


class Waits(BaseModel):
    """In seconds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    first_look: float = Field(0.2, ge=0, description="From a tap to the first dump; an earlier one shows the old page.")
    poll: float = Field(0.03, gt=0, description="Between dumps.")
    react: float = Field(1.5, gt=0, description="For an input to show, before it counts as dead; more on a slow phone.")
    hold: float = Field(0.25, ge=0, description="How long an unseen tree must stay the same.")
    settle: float = Field(4.0, gt=0, description="For a moving screen to stand still.")
    load: float = Field(15.0, gt=0, description="For a spinner, a blank screen or a splash to go.")
    pause: float = Field(600.0, ge=0, description="For the owner to unlock the phone or end a call.")
