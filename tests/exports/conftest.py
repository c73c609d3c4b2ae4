from tests.gradebook.conftest import hw

__all__ = ["hw"]
