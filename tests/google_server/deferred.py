"""Most of what is drawn is never looked at, so it is only worked out for whoever looks."""


class Deferred:
    """A dict as a series of changes leaves it. It never changes, so copies of a tab share it."""

    __slots__ = ("_arguments", "_before", "_change", "_result")

    def __init__(self, before=None, change=None, arguments=()):
        self._before, self._change, self._arguments = before, change, arguments
        self._result = None if before else {}

    def then(self, change, *arguments):
        """The dict after `change(it, *arguments)`, which must not fail."""
        return Deferred(self, change, arguments)

    def result(self):
        if self._result is None:
            waiting, step = [], self
            while step._result is None:
                waiting.append(step)
                step = step._before
            result = dict(step._result)
            for step in reversed(waiting):
                step._change(result, *step._arguments)
            self._result, self._before, self._arguments = result, None, ()
        return self._result
