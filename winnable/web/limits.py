"""What one request may ask of the service. docs/service.md states these."""

BODY_BYTES = 1 << 20
BODY_SECONDS = 30  # for a body to arrive
CONNECTIONS = 256

SEARCHES = 4  # at once, unless --searches says otherwise
WAITING = 32  # searches that may wait for their turn
WAIT_SECONDS = 20

SEARCH_SECONDS = 60
REQUEST_SECONDS = 120  # for all the searches of one request, compiling aside
MOST = {"time_limit": SEARCH_SECONDS, "memory": 2 << 30, "jobs": 1}


class RefusalError(Exception):
    """A request that is not answered, and the HTTP status that says why."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message
