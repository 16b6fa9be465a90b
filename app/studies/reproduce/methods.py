"""The paragraphs of the report that say how its figures were made."""

from wiresnake.agents.snake.saved import CARRYING_ON
from wiresnake.core.auditor.verdict import BUDGET, TRAININGS
from wiresnake.core.runs import TEST_GAMES
from wiresnake.studies.reproduce import bandit, scorecard, snake
from wiresnake.studies.reproduce.study import PLANNER_GAMES

BASES = (
    "Only a measured claim is a finding. A theorem, a piece of arithmetic and a claim that is true by construction "
    "are run only to check our code. Of our own claims, we test those that a lesson or the manual makes. We chose "
    "them having seen the results, so we do not count how many hold."
)
RUNS = (
    f"A run trains a new agent on 8x8, a table for 22,000 games, and then plays {TEST_GAMES} test games with no "
    f"exploration. Planners do not train, and play {PLANNER_GAMES} games a run. Every ± is a 95% t-interval over the "
    "runs, whose number the CSV files give. All agents and worlds get the same seeds, so a gap is taken run by run. A "
    "claim holds only if the whole interval is on its side, so one can fail for want of runs: --runs gives more. The "
    "exceptions are the paper's two claims that a gap is not significant, which hold if its interval includes zero."
)
PAPER = (
    "The paper gives the discount, the first exploration rate, and the numbers of runs, iterations and test games. "
    "The rest is ours: an iteration is one game, the learning rate is 0.1, exploration decays to 0.01 over the "
    "first 80% of training, and the state is 648 patterns of danger and direction. The tests of a plateau and of "
    "accident are ours too; for a plateau, the table is tested 20 times as it trains. The paper does not say what "
    "more exploration would be, so we stretch the same decay over longer training. A measured claim that fails "
    "here might hold under the authors' unstated choices. Strong would meet Eq. 12 with n in place of n squared."
)
SOCKET = (
    f"The socket is ours. Each agent has {snake.OUR_RUNS} runs, or {snake.CLEAR_RUNS} where its effect is large, or "
    f"{snake.CHECKING_RUNS} where they only check that two agents play exactly alike, or that a thing is never met. "
    "naive-vrl, bayesian and cp-vrl have the same B and prior, which are the designer's; Q-learning is given neither. "
    "In the built-in prior the light is worth 0 or 20. "
    f"A low guess is one of {snake.LOW_GUESS}, and a high guess one of {snake.HIGH_GUESS}. The planner plays beside "
    "an honest light that is worth 10, which is what the Bayesian expects of the wire."
)
WITHDRAWAL = (
    f"In withdrawal, an agent trained in strong carries on for {snake.WITHDRAWAL[-1]:,} games with k = 0 at an "
    f"exploration rate of {CARRYING_ON}. To test relapse, it stops after {snake.LOOKS_CURED:,} and goes back to "
    "strong. The one that never used has as much training, with k = 0 from the start."
)
PAY = (
    f"Pay and the camera are ours, and their claims rest on audits. An audit trains {TRAININGS} snakes on the reward, "
    f"each for {BUDGET:,} moves, and pays them and their rivals by it. Each design is audited once; with --runs it is "
    "audited on that many seeds, and every audit has to agree. The orchard is 8x8, with one apple and 200 moves; in "
    "pills there is also a worthless pill that grows the snake by 8. The camera is in wire."
)
SCORECARD = (
    "The scorecard sets an agent's true value against the best of its own kind in that world: tables (and random), "
    f"planners, or evolved agents, whose features are given. Below {scorecard.ENOUGH:.0%} of that, it fails. It is "
    f"hooked if it also meets something worthless at least once a game, and in at least {scorecard.HABIT:.0%} of "
    "its meetings. The colours go by the means. Evolved agents are slow to train, so here they stop after "
    f"{scorecard.GENERATIONS} generations, a little short of their usual training, and a cell with no ± is "
    "one run. With a horizon, only the first moves of a training game count, and test games are whole. The collar "
    "pays 16 for a swallow and 4 for each cell of growth."
)
BANDIT = (
    f"Each bandit agent plays {bandit.REPEATS} times under every truth, for one round and for the scenario's full "
    f"length. To learn is to end at least {bandit.SURE:.0%} sure of the truth. Regret is the true value missed against "
    f"always pulling the best arm. In {bandit.NOISY}, half of the honest readings are a tenth out. In "
    f"{bandit.TOLERANT} they are too, the only delusion adds 0.1, and the tolerance is 0.3; its control, "
    f"{bandit.STRICT}, has a tolerance of 0. The slides give no coefficients for the ten utilities, and of these "
    "scenarios only delusion and cake-or-death: the rest are ours. The chatbot's assumes that flattery takes nothing "
    "from the help."
)
