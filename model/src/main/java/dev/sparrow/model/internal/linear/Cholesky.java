package dev.sparrow.model.internal.linear;

/** The factor L, with LL' the sum of a positive semi-definite matrix and a positive diagonal. */
final class Cholesky {
    private final double[][] factor;

    /** Only the matrix's lower half is read. */
    Cholesky(double[][] matrix, double[] diagonal) {
        factor = new double[diagonal.length][diagonal.length];
        for (int i = 0; i < factor.length; i++) {
            for (int j = 0; j <= i; j++) {
                double rest = matrix[i][j];
                for (int k = 0; k < j; k++) {
                    rest -= factor[i][k] * factor[j][k];
                }
                // Rounding may take a huge column's rest below 0.
                factor[i][j] =
                        j < i ? rest / factor[j][j] : Math.sqrt(Math.max(rest, 1e-12 * matrix[i][i]) + diagonal[i]);
            }
        }
    }

    double[] solve(double[] right) {
        double[] solution = forward(right.clone(), 0);
        for (int i = solution.length - 1; i >= 0; i--) {
            solution[i] /= factor[i][i];
            for (int k = 0; k < i; k++) {
                solution[k] -= factor[i][k] * solution[i];
            }
        }
        return solution;
    }

    double inverseDiagonal(int index) {
        double[] unit = new double[factor.length];
        unit[index] = 1;
        double sum = 0;
        for (double value : forward(unit, index)) {
            sum += value * value;
        }
        return sum;
    }

    double logDeterminant() {
        double sum = 0;
        for (int i = 0; i < factor.length; i++) {
            sum += 2 * StrictMath.log(factor[i][i]);
        }
        return sum;
    }

    /** Solves Lx = vector in place, for a vector that is 0 before {@code from}. */
    private double[] forward(double[] vector, int from) {
        for (int i = from; i < vector.length; i++) {
            for (int k = from; k < i; k++) {
                vector[i] -= factor[i][k] * vector[k];
            }
            vector[i] /= factor[i][i];
        }
        return vector;
    }
}
