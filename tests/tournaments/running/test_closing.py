from tournaments.running import closing


def test_a_worker_concludes_a_large_run_just_as_the_runner_does(
    save_results, tmp_path, monkeypatch
):
    save_results([(0, "AB", [0]), (0, "BA", [1]), (1, "AB", [0]), (1, "BA", [0])])
    standings, report = closing.conclude(tmp_path)
    assert [(player.name, player.score) for player in standings.players] == [
        ("A", 0.75),
        ("B", 0.25),
    ]
    report.unlink()
    monkeypatch.setattr(closing, "_LARGE_BYTES", 0)
    monkeypatch.setattr(closing, "read_standings", None)  # only a fresh process still has it
    assert closing.conclude(tmp_path) == (standings, report)
    assert report.exists()
