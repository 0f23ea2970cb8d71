from tests.support.web import browser, visit

__all__ = ["browser", "visit"]
