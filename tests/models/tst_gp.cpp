#include "core/models/gp/gaussian_process.h"
#include "tests/support/support.h"

using namespace core;

class TestGaussianProcess : public QObject {
    Q_OBJECT

    /// Of two observations, up to a constant, with the signal's variance at its optimum.
    static double logLikelihood(const Covariance& covariance) {
        const double square = covariance.weights[0] * 0.75 * 0.75;
        const double distance = std::sqrt(square);
        const double near =
            covariance.kernel == Kernel::Matern32 ? (1 + distance) * std::exp(-distance) : 1 / (1 + square);
        const double first = 1 + covariance.constant + covariance.noise;
        const double second = 1 + covariance.constant + 3 * covariance.noise;
        const double shared = near + covariance.constant;
        const double determinant = first * second - shared * shared;
        return -std::log((second * 1 - 2 * shared * 2 + first * 4) / determinant) - std::log(determinant) / 2;
    }

private slots:
    void gradientMatchesTheLikelihoodByHand() {
        const Matrix rows{2, 1, {0.25F, 1}};
        const Numbers targets{1, 2};
        const Numbers factors{1, 3};
        for (const Kernel kernel : {Kernel::RationalQuadratic, Kernel::Matern32}) {
            const auto at = [&](double weightLog, double noiseLog) {
                return Covariance{{2 * std::exp(weightLog)}, {}, 0.1 * std::exp(noiseLog), kernel, 0.5};
            };
            const LikelihoodGradient found = likelihoodGradient({rows, targets, factors, 0.0}, at(0, 0));
            VERIFY_NEAR(found.weights[0], (logLikelihood(at(1e-5, 0)) - logLikelihood(at(-1e-5, 0))) / 2e-5, 1e-7);
            VERIFY_NEAR(found.noise, (logLikelihood(at(0, 1e-5)) - logLikelihood(at(0, -1e-5))) / 2e-5, 1e-7);
        }
    }

    void savedCoefficientsPredictAsTheProcessDoes() {
        Random random(1);
        Matrix rows{20, 1};
        Numbers targets;
        for (std::size_t row = 0; row < rows.rows; ++row)
            targets.push_back(std::sin(3 * rows.values.emplace_back(float(random.uniform()))));
        const Matrix point{1, 1, {0.4F}};
        for (const Kernel kernel : {Kernel::RationalQuadratic, Kernel::Matern32}) {
            const Covariance covariance{{1}, {}, 1e-3, kernel, 0};
            const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / 20;
            const double saved =
                posteriorMeanAt(point.values, kernel, rows.values, dualCoefficients({rows, targets}, covariance), mean);
            VERIFY_NEAR(saved, GaussianProcess(rows, targets, covariance).means(point)[0], 1e-4);
            VERIFY_NEAR(saved, std::sin(1.2), 0.02);
        }
    }
};

QTEST_APPLESS_MAIN(TestGaussianProcess)
#include "tst_gp.moc"
