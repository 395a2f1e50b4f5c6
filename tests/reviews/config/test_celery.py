from reviews.config.celery import Sweep


def test_wakes_during_a_run_cause_one_more_run_and_none_beside_it():
    events = []

    class Woken(Sweep):
        def run(self):
            events.append("start")
            if len(events) == 1:
                self()
                self()
            events.append("end")

    Woken()()
    assert events == ["start", "end", "start", "end"]
