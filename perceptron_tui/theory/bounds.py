"""Limits on the number of updates."""

import math


def mistake_bound(
    radius: float,
    margin: float,
    rate: float = 1.0,
    update_margin: float = 0.0,
    start_along: float = 0.0,
    start_length: float = 0.0,
) -> float:
    """The larger root k of (w₀·u + kηδ)² = ‖w₀‖² + k(η²R² + 2ηγ). From zero, it is R²/δ²."""
    unit = rate * margin
    along, length = start_along / unit, start_length / unit
    middle = ((radius / margin) ** 2 + 2 * update_margin / unit / margin) / 2 - along
    across = math.sqrt(max(length - abs(along), 0)) * math.sqrt(length + abs(along))
    bound = middle + math.hypot(middle, across)
    # Update counts are integers, so 3.9999999999999996 must not read as "fewer than 4".
    whole = round(bound) if math.isfinite(bound) else bound
    return float(whole) if math.isclose(bound, whole, rel_tol=1e-10) else bound


def hinge_bound(loss: float, radius: float, length: float) -> float:
    """L + c√L + c² with c = R‖u‖, where L is u's hinge loss summed over the steps taken."""
    c = radius * length
    return loss + c * math.sqrt(loss) + c * c
