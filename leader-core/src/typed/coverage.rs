//! Sets of runs that take every edge of a state graph.

use crate::graph::{Node, StateGraph};

/// A start state, and the position among the enabled steps of each step from it.
pub struct Route {
    pub start: Node,
    pub choices: Vec<usize>,
}

/// A graph with a shortest way to each state.
pub struct ShortestPaths<'g> {
    graph: &'g StateGraph,
    /// For each state but the starts, the one before it and the choice that was made there.
    parents: Vec<Option<(Node, usize)>>,
}

impl<'g> ShortestPaths<'g> {
    pub fn new(graph: &'g StateGraph) -> ShortestPaths<'g> {
        // States are numbered breadth first, so the first edge into one ends a shortest way.
        let mut parents = vec![None; graph.states().len()];
        for state in graph.states() {
            for (choice, edge) in graph.edges(state).iter().enumerate() {
                if !graph.starts().contains(&edge.target) {
                    parents[edge.target as usize].get_or_insert((state, choice));
                }
            }
        }
        ShortestPaths { graph, parents }
    }

    fn way_to(&self, mut state: Node) -> Route {
        let mut choices = Vec::new();
        while let Some((parent, choice)) = self.parents[state as usize] {
            choices.push(choice);
            state = parent;
        }
        choices.reverse();
        Route { start: state, choices }
    }

    fn starts(&self) -> impl Iterator<Item = Route> {
        self.graph.starts().map(|start| self.way_to(start))
    }

    /// Few routes: each goes to an edge that none has taken, and on for as long as it meets more.
    pub fn tours(&self) -> impl Iterator<Item = Route> {
        let mut taken = vec![0; self.parents.len()];
        let mut states = self.graph.states().peekable();
        let tour = move || {
            let is_spent =
                |state: Node, taken: &[usize]| taken[state as usize] == self.graph.edges(state).len();
            while states.next_if(|&state| is_spent(state, &taken)).is_some() {}
            let mut state = *states.peek()?;
            let mut route = self.way_to(state);
            while !is_spent(state, &taken) {
                let choice = taken[state as usize];
                taken[state as usize] += 1;
                route.choices.push(choice);
                state = self.graph.edges(state)[choice].target;
            }
            Some(route)
        };
        self.starts().filter(|route| self.graph.edges(route.start).is_empty()).chain(std::iter::from_fn(tour))
    }

    /// A shortest route to each start state and through each edge, shortest first.
    pub fn direct_routes(&self) -> impl Iterator<Item = Route> {
        let through_edges = self.graph.states().flat_map(move |state| {
            (0..self.graph.edges(state).len()).map(move |choice| {
                let mut route = self.way_to(state);
                route.choices.push(choice);
                route
            })
        });
        self.starts().chain(through_edges)
    }
}
