"""From a class's download to grades, in four steps: `collect`, `run`, `score` and `report`."""
