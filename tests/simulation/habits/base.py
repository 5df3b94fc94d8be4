"""What a habit can do."""

from tests.simulation.plans import Data, a_run


class Habit(Data):
    """Something that a site does. Its fields are its variations."""

    adds = False  # entries
    deletes = 0  # entries
    troubled = ()  # the runs in which the site cannot be read whole and right
    last_run = 0  # in which it does something new

    def fits(self, plan, scenario):
        """Return whether the site can have this habit, and a crawler could see through it."""
        return True

    def prepare(self, site):
        """Set the site up, before it has entries."""

    def begin(self, site):
        """Change the site before a run."""

    def observe(self, site):
        """Look at the site, once all habits have changed it."""

    def dress(self, site, shown):
        """Alter how an entry is shown."""

    def answer(self, site, request, serve):
        return serve(request)


class Event(Habit):
    """It happens once, before a run."""

    run: int = a_run()

    @property
    def last_run(self):
        return self.run

    def begin(self, site):
        if site.run == self.run:
            self.happen(site)

    def happen(self, site):
        raise NotImplementedError


class Trouble(Habit):
    """The site gives wrong answers for a time."""

    run: int = a_run()
    lasts = 1  # runs
    withholds = False  # its wrong answers hold nothing of use

    @property
    def troubled(self):
        return range(self.run, self.run + self.lasts)

    @property
    def last_run(self):
        return self.run + self.lasts

    def answer(self, site, request, serve):
        if site.run not in self.troubled:
            return serve(request)
        wrong = True  # it stays so if the connection is dropped
        try:
            wrong = self.spoil(site, request)
        finally:
            if wrong and self.withholds:
                site.withheld.add(site.subject_of(request))
        return wrong or serve(request)

    def spoil(self, site, request):
        """Return the wrong answer, or None to give the right one."""
        raise NotImplementedError
