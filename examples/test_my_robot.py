import tropism
import tropism_sim


def test_it_reaches_the_lamp_without_a_bump():
    robot = tropism.load_robot("reference")  # or your robot.toml
    board = tropism_sim.SimBoard(robot, tropism_sim.load_world("boxes", seed=1), seed=1)
    result = tropism.run(robot, tropism.load_brain("lamp", robot), board, seconds=60)
    assert board.reached and board.contacts == 0
    assert result.seconds < 20
