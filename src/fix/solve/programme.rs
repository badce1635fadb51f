//! One round's quadratic programme, over the free coefficients of the splines. Clarabel solves it.

use std::collections::BTreeMap;

use clarabel::algebra::CscMatrix;
use clarabel::solver::{
    DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT, SecondOrderConeT,
};
use glam::Vec3;
use nalgebra::{DMatrix, DVector};

use super::contacts::Row;
use super::freedom::Angles;
use crate::fix::spline::Basis;

/// What the square of a constraint's shortfall costs. A round's constraints may contradict each other, so none is hard.
const SHORTFALL_COST: f64 = 100.0;
/// Costs are tiny in shares of the height, and Clarabel's tolerances are made for figures near 1.
const COST_SCALE: f64 = 1e4;

/// A linear function of the variables: its entries, and its constant.
type Sparse = (Vec<(usize, f64)>, f64);

/// Minimises `xᵀ P x + 2 qᵀ x`, and the shortfalls of its rows.
pub struct Programme<'a> {
    /// The free coefficients, in order. Each has a variable for each axis.
    coefficients: &'a [usize],
    axes: usize,
    /// The blocks of P on and above its diagonal, by column and then row.
    blocks: BTreeMap<[usize; 2], DMatrix<f64>>,
    linear: DVector<f64>,
    /// Each is at least zero, but for its shortfall.
    rows: Vec<Sparse>,
    /// Each is a radius, and the three components of a vector that is no longer.
    balls: Vec<[Sparse; 4]>,
}

impl<'a> Programme<'a> {
    pub fn new(coefficients: &'a [usize], axes: usize) -> Self {
        Self {
            coefficients,
            axes,
            blocks: BTreeMap::new(),
            linear: DVector::zeros(coefficients.len() * axes),
            rows: Vec::new(),
            balls: Vec::new(),
        }
    }

    /// Adds `aᵀ hessian a` for the angles that each basis gives, times its weight.
    pub fn add_squares(&mut self, hessian: &DMatrix<f64>, bases: &[(Basis, f64)]) {
        let mut scales = BTreeMap::<_, f64>::new();
        for &(basis, weight) in bases {
            let terms = self.terms(basis);
            for (&column, one) in &terms {
                for (&row, other) in terms.range(..=column) {
                    *scales.entry([column, row]).or_default() += weight * one * other;
                }
            }
        }
        for (place, scale) in scales {
            let block = (self.blocks.entry(place)).or_insert_with(|| hessian * 0.0);
            block.zip_apply(hessian, |sum, entry| *sum += scale * entry);
        }
    }

    /// Adds `2 gradientᵀ a`.
    pub fn add_slope(&mut self, gradient: &DVector<f64>, basis: Basis) {
        for (place, weight) in self.terms(basis) {
            (self.linear.rows_mut(place * self.axes, self.axes)).axpy(weight, gradient, 1.0);
        }
    }

    pub fn add_row(&mut self, row: &Row, basis: Basis) {
        let mut entries = Vec::new();
        for (place, weight) in self.terms(basis) {
            let own = (row.gradient.iter().zip(place * self.axes..))
                .filter(|(entry, _)| entry.abs() > 1e-6);
            entries.extend(own.map(|(entry, variable)| (variable, weight * entry)));
        }
        if !entries.is_empty() {
            self.rows.push((entries, -row.bound));
        }
    }

    /// Keeps one joint's coefficient within a radius. It is `earlier`, and each of these axes times its angle.
    /// A B-spline lies within the hull of its coefficients, so that limits the turn at every time.
    pub fn add_ball(&mut self, place: usize, axes: &[(usize, Vec3)], earlier: Vec3, radius: f32) {
        let [x, y, z] = [0, 1, 2].map(|component| {
            let entries = (axes.iter())
                .map(|&(index, axis)| (place * self.axes + index, f64::from(axis[component])));
            (
                entries.filter(|&(_, entry)| entry != 0.0).collect(),
                earlier[component].into(),
            )
        });
        self.balls.push([(Vec::new(), radius.into()), x, y, z]);
    }

    /// The angles of each free coefficient, unless the solver breaks down.
    pub fn solve(&self) -> Option<Vec<Angles>> {
        let (angles, rows) = (self.linear.len(), self.rows.len());
        let linear = Vec::from_iter(
            self.linear
                .iter()
                .map(|entry| COST_SCALE * entry)
                .chain(vec![0.0; rows]),
        );
        let constants = Vec::from_iter(self.functions().map(|&(_, constant)| constant));
        let settings = DefaultSettings {
            verbose: false,
            max_iter: 40,
            tol_gap_abs: 1e-6,
            tol_gap_rel: 1e-3,
            tol_feas: 1e-5,
            iterative_refinement_enable: false,
            equilibrate_enable: false,
            ..DefaultSettings::default()
        };
        let (costs, mut cones) = (self.costs(), vec![NonnegativeConeT(rows)]);
        cones.extend(self.balls.iter().map(|ball| SecondOrderConeT(ball.len())));
        let mut solver = DefaultSolver::new(
            &costs,
            &linear,
            &self.constraints(),
            &constants,
            &cones,
            settings,
        )
        .ok()?;
        solver.solve();
        let solution = &solver.solution.x[..angles];
        (solution.iter().all(|angle| angle.is_finite())).then(|| {
            solution
                .chunks(self.axes)
                .map(Angles::from_column_slice)
                .collect()
        })
    }

    /// P's upper triangle. Each row's shortfall is a variable after the angles.
    fn costs(&self) -> CscMatrix<f64> {
        let (mut starts, mut rows, mut values) = (vec![0], Vec::new(), Vec::new());
        for column in 0..self.linear.len() {
            let place = column / self.axes;
            for (&[_, above], block) in self.blocks.range([place, 0]..=[place, place]) {
                let entries = block
                    .column(column % self.axes)
                    .into_iter()
                    .zip(above * self.axes..=column);
                for (entry, row) in entries.filter(|(entry, _)| **entry != 0.0) {
                    rows.push(row);
                    values.push(COST_SCALE * entry);
                }
            }
            starts.push(rows.len());
        }
        let size = self.linear.len() + self.rows.len();
        for column in self.linear.len()..size {
            rows.push(column);
            values.push(COST_SCALE * SHORTFALL_COST);
            starts.push(rows.len());
        }
        CscMatrix::new(size, size, starts, rows, values)
    }

    fn functions(&self) -> impl Iterator<Item = &Sparse> {
        self.rows.iter().chain(self.balls.as_flattened())
    }

    /// Clarabel keeps `b − A x` within its cones, so each entry is negated.
    fn constraints(&self) -> CscMatrix<f64> {
        let mut columns = vec![Vec::new(); self.linear.len()];
        for (row, (entries, _)) in self.functions().enumerate() {
            (entries.iter()).for_each(|&(column, entry)| columns[column].push((row, -entry)));
            columns.extend((row < self.rows.len()).then(|| vec![(row, -1.0)]));
        }
        let mut starts = vec![0];
        for column in &columns {
            starts.push(starts[starts.len() - 1] + column.len());
        }
        let (rows, values) = columns.iter().flatten().copied().unzip();
        CscMatrix::new(
            self.functions().count(),
            columns.len(),
            starts,
            rows,
            values,
        )
    }

    /// The weight of each free coefficient in a basis, by its place among them.
    fn terms(&self, basis: Basis) -> BTreeMap<usize, f64> {
        let mut terms = BTreeMap::new();
        for (coefficient, weight) in basis.into_iter().filter(|(_, weight)| weight.abs() > 1e-9) {
            if let Ok(place) = self.coefficients.binary_search(&coefficient) {
                *terms.entry(place).or_default() += weight;
            }
        }
        terms
    }
}
