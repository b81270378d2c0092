package dev.sparrow.examples.twotower;

/**
 * The logit of a click rests on the dot product of what the two towers make of an example's vectors.
 *
 * @param width the floats of one example
 */
record TwoTowers(int width, Tower user, Tower item) {
    /** Unrelated vectors have a dot product near zero, which has to mean no click. */
    private static final float BIAS = -3;

    float logit(float[] vectors, int example) {
        return BIAS + dot(user.forward(vectors, example * width), item.forward(vectors, example * width));
    }

    /** Updates the towers, and returns the gradient of the mean log loss for each float of the vectors. */
    float[] learn(float[] vectors, boolean[] clicked) {
        float[] gradients = new float[vectors.length];
        for (int example = 0; example < clicked.length; example++) {
            int row = example * width;
            float[] ofUser = user.forward(vectors, row);
            float[] ofItem = item.forward(vectors, row);
            double score = 1 / (1 + Math.exp(-BIAS - dot(ofUser, ofItem)));
            float error = (float) (score - (clicked[example] ? 1 : 0)) / clicked.length;
            user.backward(vectors, row, ofUser, times(error, ofItem), gradients);
            item.backward(vectors, row, ofItem, times(error, ofUser), gradients);
        }
        user.update();
        item.update();
        return gradients;
    }

    private static float dot(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    private static float[] times(float factor, float[] vector) {
        float[] product = new float[vector.length];
        for (int i = 0; i < vector.length; i++) {
            product[i] = factor * vector[i];
        }
        return product;
    }
}
